"""Other people's sources and recognisers, named as module:Class or registered by an entry point."""
