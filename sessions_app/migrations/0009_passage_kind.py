from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0008_originals_and_versions"),
    ]

    operations = [
        migrations.AddField(
            model_name="passage",
            name="kind",
            field=models.CharField(
                choices=[("text", "text"), ("code", "code"), ("navigation", "navigation")],
                default="text",
                max_length=20,
            ),
        ),
    ]
