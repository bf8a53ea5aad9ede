"""What all routes share: authentication, errors, idempotency, pagination, quotas and streaming."""
