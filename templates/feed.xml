<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ site.title }}</title>
<id>{{ site.base_url or 'urn:sha256:' ~ (releases[0].id if releases else 'none') }}</id>
<link href="{{ site.base_url }}index.html"/>
<link rel="self" href="{{ site.base_url }}feed.xml"/>
<author><name>{{ site.title }}</name></author>
<updated>{{ releases[-1].record.date if releases else '1970-01-01' }}T00:00:00Z</updated>
{% for release in releases | reverse %}
<entry>
<title>{{ t('release.named', number=release.label) }}</title>
<id>urn:sha256:{{ release.id }}</id>
<link href="{{ site.base_url }}{{ addresses.release_page(release.label) }}"/>
<updated>{{ release.record.date }}T00:00:00Z</updated>
<summary>{{ release.record.note }}</summary>
</entry>
{% endfor %}
</feed>
