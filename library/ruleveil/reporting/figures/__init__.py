"""The usual figures of the edited and the protected products, in the original and in the release."""
