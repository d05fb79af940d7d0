"""Help with writing .dralint.yaml and the policy files and driver profiles that it names."""
