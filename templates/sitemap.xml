<?xml version="1.0" encoding="utf-8"?>
{% if not view.urls %}
<note>This site has no sitemap, because its site.yaml has no base_url.</note>
{% elif view.is_index %}
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for url in view.urls %}
<sitemap><loc>{{ url }}</loc></sitemap>
{% endfor %}
</sitemapindex>
{% else %}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for url in view.urls %}
<url><loc>{{ url }}</loc></url>
{% endfor %}
</urlset>
{% endif %}
