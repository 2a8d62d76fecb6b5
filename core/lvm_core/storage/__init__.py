"""The project file, its lock and its migrations."""
