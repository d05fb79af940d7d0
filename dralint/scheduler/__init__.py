"""Places pods and allocates devices as kube-scheduler would. It knows neither files nor findings.

Start with `planner.py`: it takes a `PodSet`, filters the nodes of a `ClusterSnapshot`, asks `allocation/` for devices,
and records the result in a `ClusterState`. For a pod that gets no node, `explanation/` finds one of `reasons.py`.
"""
