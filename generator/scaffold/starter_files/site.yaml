title: Model evidence
# Where the site will live. The feed, the sitemap and citations in other people's articles need it.
# base_url: https://OWNER.github.io/REPOSITORY/
