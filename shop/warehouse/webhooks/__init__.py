"""Order events, signed and posted to the addresses that staff have set up."""
