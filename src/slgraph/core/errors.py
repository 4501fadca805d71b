"""Errors that a user can act on. Each message names the cause and the cure."""


class SlgraphError(Exception):
    """The root of every error that slgraph raises on purpose."""


class InputError(SlgraphError):
    """A file, name or option that cannot be used as given."""


class MissingDataError(SlgraphError):
    """The graph lacks a dataset that the analysis needs."""


class DownloadError(SlgraphError):
    """A file could not be fetched whole."""


class ClusterError(SlgraphError):
    """A Dask cluster could not be reached or used."""


class DatabaseError(SlgraphError):
    """Neo4j could not be started, reached or used."""
