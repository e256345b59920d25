"""A Kedro and DVC project outside the checkout, which runs the installed package."""
