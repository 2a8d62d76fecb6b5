"""Why a unit was given a code, or was not."""
