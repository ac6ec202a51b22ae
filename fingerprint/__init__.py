"""The smallest memory system for Claude Code that covers what you keep re-explaining."""
