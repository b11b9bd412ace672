"""Which nodes make up a face, and the two ways to start them: `hefes up` and `ros2 launch`."""
