"""What follows the conversions: new keys in quotas, decisions for the user, and the limits that are left."""
