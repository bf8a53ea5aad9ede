"""What a user can ask for, and the steps of the main job."""
