"""Kubernetes' own small languages: names, quantities, versions, label selectors, releases and gates."""
