"""How the answers come about: each lesson returns its workings, and can draw and tell them."""
