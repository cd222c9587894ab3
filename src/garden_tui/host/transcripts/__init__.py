"""What Claude Code recorded of its sessions in this project."""
