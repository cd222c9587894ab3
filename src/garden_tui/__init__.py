"""A terminal workbench for Claude Code agents and the knowledge they work from.

The public interface is the `garden-tui` command and its JSON. Every module below this
package is private, and may change in any release.
"""

__all__: list[str] = []
