"""Prerequisites between knowledge components, from students' answers."""
