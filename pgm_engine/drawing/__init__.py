"""Pictures of models: layout, scene, theme and the writers that draw a scene."""
