"""From a corpus to stored crops. Every step is parallel over videos, and resumes."""
