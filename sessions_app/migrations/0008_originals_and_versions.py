import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models.functions import Length


def _unlist(apps: Apps, _editor: object) -> None:
    """A collection used to be listed for as long as it had a folder or an upload."""
    collections = apps.get_model("sessions_app", "Collection").objects
    collections.filter(path="", uploads=None).update(is_listed=False)


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0007_dates_as_given"),
    ]

    operations = [
        migrations.AddField(
            model_name="collection",
            name="is_listed",
            field=models.BooleanField(default=True, help_text="In its owner's library."),
        ),
        migrations.AddField(
            model_name="libraryfile",
            name="notices",
            field=models.TextField(blank=True, help_text="A line for each part that was not read."),
        ),
        migrations.AddField(
            model_name="libraryfile",
            name="readers",
            field=models.CharField(
                blank=True, help_text="Their version, at the time.", max_length=20
            ),
        ),
        migrations.AddField(
            model_name="libraryfile",
            name="refusal",
            field=models.TextField(
                blank=True, help_text="Why a later upload could not replace it."
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="ocr_pages",
            field=models.JSONField(
                default=list, help_text="Whose text was recognised in a picture."
            ),
        ),
        # The text has to be the last column. This moves it there in a table that is made from the
        # migrations, as in a restore, and the change after it has SQLite's table made anew.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField(model_name="source", name="text"),
                migrations.AddField(model_name="source", name="text", field=models.TextField()),
            ]
        ),
        migrations.AlterField(
            model_name="source",
            name="text",
            field=models.TextField(default=""),
            preserve_default=False,
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.TextField(help_text="To save it under. Its ending says what it is."),
                ),
                ("digest", models.CharField(max_length=64)),
                (
                    "content",
                    models.BinaryField(
                        help_text="Compressed. Only of a web page or of an upload that was replaced.",
                        null=True,
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="original",
                        to="sessions_app.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KeptVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept_versions",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept",
                        to="sessions_app.source",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("session", "source"), name="kept_once")
                ],
            },
        ),
        migrations.RemoveIndex(model_name="libraryfile", name="files_listed"),
        migrations.AddIndex(
            model_name="libraryfile",
            index=models.Index(
                models.F("collection"),
                models.F("problem").desc(),
                Length("refusal").desc(),
                Length("notices").desc(),
                models.F("location"),
                name="files_listed",
            ),
        ),
        migrations.RunPython(_unlist, migrations.RunPython.noop),
    ]
