"""File formats. A format's reader sits beside its writer."""
