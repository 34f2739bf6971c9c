"""From a user's file or records to each row's exact inputs."""
