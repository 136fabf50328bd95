"""Why a reply was judged as it was, and what a kit leaves unjudged. Nothing here decides a verdict."""
