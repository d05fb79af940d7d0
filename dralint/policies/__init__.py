"""A team's own rules: ready-made ones and CEL expressions, from the configuration."""
