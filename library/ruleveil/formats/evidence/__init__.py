"""What the values of a column show, whatever its title. Roles are decided by it, and releases verified."""
