def merge_patch(document, patch):
    """Return the result of applying a JSON merge patch to a document.

    A patch that is not an object replaces the document. An object patch is
    applied key by key, to an empty object if the document is not an object:
    None removes the key if it exists, and any other value is applied as a
    patch to what the key holds. Keys the patch leaves out are unchanged.
    """
    if not isinstance(patch, dict):
        return patch
    result = dict(document) if isinstance(document, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merge_patch(result.get(key), value)
    return result
