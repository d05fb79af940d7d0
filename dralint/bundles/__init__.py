"""Works out what is applied together: loose files, Kustomize, Flux, Argo CD and Helm."""
