"""A quick reader for the YAML that most manifests are written in.

The full parser's events cost several times as much. This reader knows block mappings and lists, scalars and flow
collections on one line, blocks of text, anchors and aliases. On anything else, and on every mistake, it gives up and
leaves the file to the full parser, so it reports no errors itself.
"""
