"""Programs that are shipped to the jail as files. The builder never imports them."""
