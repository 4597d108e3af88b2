// Characters that would hide, or reorder, the text around them are spelled out wherever they appear.
import { options } from "../vendor/vendor.js";

const CLASS = String.raw`[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
// One selector after an emoji only gives it colour.
const HARMLESS = String.raw`[\t\n]|\r\n|(?<=\p{Extended_Pictographic})\ufe0f`;
export const UNSEEN = new RegExp(`(?!${HARMLESS})${CLASS}`, "gu");

export function spelled(code) {
  const digits = code.toString(16).padStart(4, "0");
  return code > 0xffff ? `\\u{${digits}}` : `\\u${digits}`;
}

export const visible = (text) => text.replace(UNSEEN, (found) => spelled(found.codePointAt(0)));

// Preact shows this hook all that it draws, so no view can forget. A text node has no type.
const previous = options.vnode;
options.vnode = (node) => {
  if (node.type === null) node.props = visible(String(node.props));
  else if (typeof node.type === "string" && node.props.title)
    node.props.title = visible(node.props.title);
  previous?.(node);
};
