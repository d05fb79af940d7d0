"""Places pods and allocates devices as kube-scheduler would. It knows neither files nor findings."""
