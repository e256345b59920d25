"""What the open model learns from: rendered people, photographs, and photographs moved to show AUs."""
