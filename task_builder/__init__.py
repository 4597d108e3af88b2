"""Makes tasks from real repositories, and checks them by playing them."""
