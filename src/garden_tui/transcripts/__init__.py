"""What the host recorded of its sessions in this project."""
