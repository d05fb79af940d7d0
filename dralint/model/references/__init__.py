"""Where a name leads: to a definition in the project, to something beyond dralint's view, or nowhere."""
