"""CEL as Kubernetes has it. The CEL project's library parses; types, cost and evaluation follow Kubernetes."""
