import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import sessions_app.models.indexes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=254)),
                ("address", models.CharField(max_length=50)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Brief",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.TextField()),
                ("authority", models.TextField(blank=True)),
                ("in_scope", models.JSONField()),
                ("out_of_scope", models.JSONField()),
                ("givens", models.JSONField()),
                ("criteria", models.JSONField()),
                ("deliverable", models.CharField(max_length=40)),
                ("reader", models.TextField()),
                ("words", models.PositiveIntegerField()),
                ("outline", models.JSONField(blank=True)),
                ("repairs", models.JSONField(help_text="What code changed in the proposed plan.")),
                ("equipment", models.JSONField(help_text="The set-up that the estimate is for.")),
                ("is_edited", models.BooleanField(default=False, help_text="By a person.")),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="Rises with each saved edit."),
                ),
                ("approved_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="CouncilDebate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("asked", "asked"),
                            ("low_confidence", "low confidence"),
                            ("contradiction", "contradiction"),
                            ("rival_schools", "rival schools"),
                        ],
                        max_length=20,
                    ),
                ),
                ("agreements", models.JSONField(default=list)),
                (
                    "disagreements",
                    models.JSONField(default=list, help_text="Each with what would settle it."),
                ),
                ("held_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("index", "index"),
                            ("plan", "plan"),
                            ("anchor", "anchor"),
                            ("generate", "generate"),
                            ("branch", "branch"),
                            ("critique", "critique"),
                            ("council", "council"),
                            ("revise", "revise"),
                            ("verify", "verify"),
                            ("synthesize", "synthesize"),
                            ("report", "report"),
                            ("rework", "rework"),
                            ("salvage", "salvage"),
                            ("gather", "gather"),
                            ("audit", "audit"),
                        ],
                        max_length=20,
                    ),
                ),
                ("turn", models.PositiveSmallIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                (
                    "token",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each worker's claim."
                    ),
                ),
                (
                    "worker",
                    models.CharField(
                        blank=True, help_text="Its runner and process.", max_length=100
                    ),
                ),
                ("lease_until", models.DateTimeField(blank=True, null=True)),
                (
                    "deaths",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Workers lost in a row that stored nothing new."
                    ),
                ),
                (
                    "stored",
                    models.PositiveIntegerField(
                        default=0, help_text="Its records at the last such loss."
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("queued_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("heading", models.TextField(blank=True)),
                (
                    "layout",
                    models.CharField(
                        choices=[
                            ("prose", "prose"),
                            ("list", "list"),
                            ("table", "table"),
                            ("chart", "chart"),
                            ("code", "code"),
                        ],
                        max_length=20,
                    ),
                ),
                ("columns", models.JSONField(blank=True, default=list)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("heading", models.TextField(blank=True)),
                ("lead", models.TextField(blank=True)),
                ("text", models.TextField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("turn", models.PositiveSmallIntegerField(help_text="That of its job.")),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("survey", "survey"),
                            ("extract", "extract"),
                            ("diversify", "diversify"),
                            ("verify", "verify"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "strategy",
                    models.CharField(
                        choices=[("follow_gaps", "follow gaps"), ("reword", "reword")],
                        max_length=20,
                    ),
                ),
                (
                    "found",
                    models.PositiveIntegerField(
                        blank=True, help_text="Empty until it has run.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["turn"],
            },
        ),
        migrations.CreateModel(
            name="Runner",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80, unique=True)),
                ("queue", models.CharField(max_length=50)),
                ("alive_until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="SavedVariable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50, unique=True)),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Trouble",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                ("held_until", models.FloatField(default=0)),
                ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                ("failed_at", models.FloatField(default=0)),
                ("cause", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "max_running",
                    models.PositiveIntegerField(blank=True, help_text="Or waiting.", null=True),
                ),
                ("monthly_tokens", models.PositiveBigIntegerField(blank=True, null=True)),
                ("notify", models.BooleanField(default=True, help_text="By email.")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="account",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cached",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("until", models.FloatField(db_index=True)),
                (
                    "value",
                    models.TextField(
                        blank=True, help_text="JSON. Empty while it is being fetched."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "cached result",
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "drafted_text",
                    models.TextField(blank=True, help_text="As it was before a person edited it."),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fact", "fact"),
                            ("figure", "figure"),
                            ("reference", "reference"),
                            ("judgement", "judgement"),
                            ("derived", "derived"),
                        ],
                        max_length=20,
                    ),
                ),
                ("relevant", models.BooleanField(default=True)),
                ("formula", models.TextField(blank=True, help_text="Of a derived claim.")),
                (
                    "givens",
                    models.JSONField(
                        blank=True, default=list, help_text="Among that formula's inputs."
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("confirmed", "confirmed"),
                            ("disputed", "disputed"),
                            ("unverified", "unverified"),
                            ("unchecked", "unchecked"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("speculative", "speculative"),
                            ("supported", "supported"),
                            ("corroborated", "corroborated"),
                            ("verified", "verified"),
                            ("conflicted", "conflicted"),
                        ],
                        max_length=20,
                    ),
                ),
                ("confidence", models.FloatField(default=0)),
                ("calibrated", models.BooleanField(default=False)),
                ("reason", models.TextField(blank=True)),
                ("judge", models.CharField(blank=True, max_length=220)),
                ("judged_at", models.DateTimeField(blank=True, null=True)),
                ("cross_checked", models.BooleanField(default=False)),
                (
                    "ruling",
                    models.CharField(
                        blank=True,
                        choices=[("accepted", "accepted"), ("rejected", "rejected")],
                        max_length=20,
                    ),
                ),
                ("ruled_at", models.DateTimeField(blank=True, help_text="Or edited.", null=True)),
                (
                    "recalled",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="recalls",
                        to="sessions_app.claim",
                    ),
                ),
                ("rests_on", models.ManyToManyField(blank=True, to="sessions_app.claim")),
                (
                    "ruled_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "cited",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.reading",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.round",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Clarification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.TextField()),
                ("assumption", models.TextField()),
                ("answer", models.TextField(blank=True)),
                (
                    "brief",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clarifications",
                        to="sessions_app.brief",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("path", models.TextField(blank=True)),
                (
                    "primary",
                    models.BooleanField(default=True, help_text="Off for second-hand accounts."),
                ),
                (
                    "from_web",
                    models.BooleanField(
                        default=False, help_text="The pages that one session read."
                    ),
                ),
                (
                    "is_deleted",
                    models.BooleanField(
                        default=False, help_text="Only what sessions read is left."
                    ),
                ),
                ("is_indexing", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("heading", models.TextField(blank=True)),
                ("lead", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "stance",
                    models.CharField(
                        choices=[("supports", "supports"), ("contradicts", "contradicts")],
                        max_length=20,
                    ),
                ),
                ("confidence", models.FloatField()),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("survey", "survey"),
                            ("extract", "extract"),
                            ("diversify", "diversify"),
                            ("verify", "verify"),
                        ],
                        max_length=20,
                    ),
                ),
                ("primary", models.BooleanField()),
                (
                    "claim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evidence",
                        to="sessions_app.claim",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "evidence",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Conflict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "open"),
                            ("resolved", "resolved"),
                            ("flagged", "flagged"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "prevails",
                    models.CharField(
                        blank=True,
                        choices=[("supports", "supports"), ("contradicts", "contradicts")],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "decided_at",
                    models.DateTimeField(blank=True, help_text="By a person.", null=True),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conflicts",
                        to="sessions_app.claim",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "opposing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.evidence",
                    ),
                ),
                (
                    "supporting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.evidence",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("expires_at", models.DateTimeField()),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="LLMCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("llm", models.CharField(max_length=200)),
                ("finish_reason", models.CharField(blank=True, max_length=50)),
                ("prompt_tokens", models.PositiveIntegerField()),
                ("completion_tokens", models.PositiveIntegerField()),
                (
                    "reasoning_tokens",
                    models.PositiveIntegerField(default=0, help_text="Of the completion's."),
                ),
                (
                    "dollars",
                    models.FloatField(blank=True, help_text="Where the price is known.", null=True),
                ),
                ("seconds", models.FloatField()),
                (
                    "replayable",
                    models.BooleanField(
                        default=True, help_text="False once it has failed its job."
                    ),
                ),
                ("reply", models.TextField(blank=True)),
                ("prompt", models.TextField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="sessions_app.job"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LocalAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LooseTokens",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tokens", models.PositiveBigIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "loose tokens",
            },
        ),
        migrations.CreateModel(
            name="Position",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expert", models.CharField(max_length=100)),
                ("opening", models.TextField()),
                ("rebuttal", models.TextField(blank=True)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("confirmed", "confirmed"),
                            ("disputed", "disputed"),
                            ("unverified", "unverified"),
                            ("unchecked", "unchecked"),
                        ],
                        max_length=20,
                    ),
                ),
                ("claims", models.ManyToManyField(related_name="+", to="sessions_app.claim")),
                (
                    "debate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="positions",
                        to="sessions_app.councildebate",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("options", models.JSONField(default=dict, help_text="As in config.json.")),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "preferences",
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255)),
                ("digest", models.CharField(help_text="Of the request.", max_length=64)),
                ("made", models.CharField(help_text="Its id.", max_length=80)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reservation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.PositiveIntegerField()),
                ("tokens", models.PositiveIntegerField()),
                ("dollars", models.FloatField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Risk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("unavailable_sources", "unavailable sources"),
                            ("contradictions", "contradictions"),
                            ("scope_creep", "scope creep"),
                            ("diminishing_returns", "diminishing returns"),
                            ("mistaken_identity", "mistaken identity"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "likelihood",
                    models.CharField(
                        choices=[("low", "low"), ("medium", "medium"), ("high", "high")],
                        max_length=10,
                    ),
                ),
                (
                    "impact",
                    models.CharField(
                        choices=[("low", "low"), ("medium", "medium"), ("high", "high")],
                        max_length=10,
                    ),
                ),
                ("mitigation", models.TextField()),
                (
                    "brief",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="risks",
                        to="sessions_app.brief",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="reading",
            name="round",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="sessions_app.round",
            ),
        ),
        migrations.CreateModel(
            name="SearchCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("query", models.TextField()),
                ("passages", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="sessions_app.job"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("goal", models.TextField()),
                ("domain", models.CharField(max_length=50)),
                (
                    "domain_copy",
                    models.JSONField(help_text="The domain as it was when the session began."),
                ),
                (
                    "options_copy",
                    models.JSONField(help_text="All layers of settings, as they then were."),
                ),
                (
                    "depth",
                    models.CharField(
                        choices=[
                            ("quick", "quick"),
                            ("balanced", "balanced"),
                            ("comprehensive", "comprehensive"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Empty follows the goal.", max_length=20
                    ),
                ),
                ("auto", models.BooleanField(default=False)),
                (
                    "web",
                    models.BooleanField(
                        default=False, help_text="It may ask search services and registries."
                    ),
                ),
                (
                    "general_search",
                    models.BooleanField(
                        default=False, help_text="One was set up when it last ran."
                    ),
                ),
                ("allowed_domains", models.JSONField(blank=True, default=list)),
                ("blocked_domains", models.JSONField(blank=True, default=list)),
                ("since", models.DateField(blank=True, null=True)),
                ("until", models.DateField(blank=True, null=True)),
                (
                    "urls",
                    models.JSONField(
                        blank=True, default=list, help_text="Pages that its owner asked for."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("waiting", "Waiting"),
                            ("paused", "Paused"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("archived", models.BooleanField(default=False)),
                ("queue", models.CharField(help_text="Whose workers may run it.", max_length=50)),
                ("max_tokens", models.PositiveBigIntegerField(blank=True, null=True)),
                ("max_dollars", models.FloatField(blank=True, null=True)),
                ("max_minutes", models.FloatField(blank=True, null=True)),
                (
                    "at_cap",
                    models.CharField(
                        blank=True, help_text="The unit of the cap reached.", max_length=10
                    ),
                ),
                (
                    "price_read",
                    models.FloatField(blank=True, help_text="Dollars a million tokens.", null=True),
                ),
                ("price_written", models.FloatField(blank=True, null=True)),
                (
                    "seconds",
                    models.FloatField(default=0, help_text="In which any of its jobs was running."),
                ),
                (
                    "clocked_at",
                    models.FloatField(default=0, help_text="When `seconds` was last counted."),
                ),
                ("reopened", models.PositiveIntegerField(default=0)),
                (
                    "is_audit",
                    models.BooleanField(
                        default=False, help_text="It checks a report from elsewhere."
                    ),
                ),
                (
                    "absent_words",
                    models.JSONField(default=list, help_text="Of the goal, in no document."),
                ),
                (
                    "report",
                    models.TextField(
                        blank=True, help_text="Its latest version, while that stands."
                    ),
                ),
                ("last_event", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("completed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "automated_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "collections",
                    models.ManyToManyField(related_name="sessions", to="sessions_app.collection"),
                ),
                (
                    "follows",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "pages",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="sessions_app.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="PublicLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="link",
                        to="sessions_app.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ParkedQuestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "reason",
                    models.TextField(blank=True, help_text="Why it could not join the plan."),
                ),
                (
                    "follow_up",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.session",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parked",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="NamedWork",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="The hash of all that was said of it.", max_length=64
                    ),
                ),
                ("name", models.TextField()),
                (
                    "finding",
                    models.CharField(
                        choices=[
                            ("found", "found"),
                            ("differs", "differs"),
                            ("not_found", "not found"),
                            ("unchecked", "unchecked"),
                        ],
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField()),
                ("url", models.TextField(blank=True)),
                ("retracted", models.BooleanField(default=False)),
                ("is_harmless", models.BooleanField(default=False)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="works",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("finding", "finding"),
                            ("decision", "decision"),
                            ("preference", "preference"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("source", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "memories",
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="job",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="sessions_app.session",
            ),
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="brief",
            name="session",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="brief",
                to="sessions_app.session",
            ),
        ),
        migrations.CreateModel(
            name="Share",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("reviewer", "Reviewer")], max_length=20
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="auth.group",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shares",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("location", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("publisher", models.TextField(help_text="Sources that share it count as one.")),
                ("published", models.DateField(blank=True, null=True)),
                ("author", models.CharField(blank=True, max_length=300)),
                ("doi", models.TextField(blank=True)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("primary", "primary"),
                            ("official", "official"),
                            ("scholarly", "scholarly"),
                            ("news", "news"),
                            ("community", "community"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "form",
                    models.CharField(
                        choices=[
                            ("whole", "whole"),
                            ("abstract", "abstract"),
                            ("service_copy", "service copy"),
                        ],
                        default="whole",
                        max_length=20,
                    ),
                ),
                ("is_chinese", models.BooleanField(default=False)),
                ("read_at", models.DateTimeField()),
                ("page_starts", models.JSONField(default=list)),
                ("text", models.TextField()),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="sessions_app.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.TextField(blank=True, help_text="Its number or key in the report."),
                ),
                ("text", models.TextField(blank=True, help_text="Its entry in the report's list.")),
                ("location", models.TextField(blank=True)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("pending", "pending"),
                            ("read", "read"),
                            ("found", "found"),
                            ("mismatched", "mismatched"),
                            ("retracted", "retracted"),
                            ("dead", "dead"),
                            ("invented", "invented"),
                            ("unchecked", "unchecked"),
                        ],
                        max_length=20,
                    ),
                ),
                ("cause", models.TextField(blank=True)),
                (
                    "claims",
                    models.ManyToManyField(related_name="references", to="sessions_app.claim"),
                ),
                (
                    "copies",
                    models.ForeignKey(
                        help_text="Where its copy is kept.",
                        on_delete=django.db.models.deletion.CASCADE,
                        to="sessions_app.collection",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="references",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="sessions_app.source",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="reading",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, to="sessions_app.source"
            ),
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("heading", models.TextField(blank=True)),
                ("lead", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="sessions_app.source"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LibraryFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("location", models.TextField()),
                (
                    "stamp",
                    models.CharField(
                        help_text="Size and times, to see a change cheaply.", max_length=80
                    ),
                ),
                ("problem", models.TextField(blank=True, help_text="Why it could not be read.")),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="sessions_app.collection",
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="file",
                        to="sessions_app.source",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="evidence",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, to="sessions_app.source"
            ),
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("distinction", models.TextField()),
                ("namesakes", models.JSONField()),
                (
                    "brief",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subjects",
                        to="sessions_app.brief",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("topic", models.TextField()),
                (
                    "need",
                    models.CharField(
                        choices=[
                            ("facts", "facts"),
                            ("data", "data"),
                            ("views", "views"),
                            ("open", "open"),
                        ],
                        default="facts",
                        max_length=10,
                    ),
                ),
                (
                    "target",
                    models.CharField(
                        choices=[
                            ("speculative", "speculative"),
                            ("supported", "supported"),
                            ("corroborated", "corroborated"),
                            ("verified", "verified"),
                            ("conflicted", "conflicted"),
                        ],
                        default="supported",
                        max_length=20,
                    ),
                ),
                ("anchors", models.JSONField(default=list)),
                ("anchored_question", models.TextField(blank=True)),
                ("queries", models.JSONField(default=list)),
                ("languages", models.JSONField(default=list, help_text="To search the web in.")),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("pending", "pending"),
                            ("anchored", "anchored"),
                            ("generated", "generated"),
                            ("critiqued", "critiqued"),
                            ("verified", "verified"),
                            ("synthesized", "synthesized"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("speculative", "speculative"),
                            ("supported", "supported"),
                            ("corroborated", "corroborated"),
                            ("verified", "verified"),
                            ("conflicted", "conflicted"),
                        ],
                        default="speculative",
                        max_length=20,
                    ),
                ),
                (
                    "open_gaps",
                    models.JSONField(
                        default=list, help_text="Questions that its claims leave open."
                    ),
                ),
                ("confidence", models.FloatField(default=0)),
                (
                    "branches_out",
                    models.BooleanField(
                        default=False, help_text="It explores a design or a choice."
                    ),
                ),
                ("stop_reason", models.CharField(blank=True, max_length=30)),
                ("error", models.TextField(blank=True)),
                ("skipped", models.BooleanField(default=False)),
                ("completed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "skipped_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reasoning", "reasoning"),
                            ("hypothesis", "hypothesis"),
                            ("observation", "observation"),
                            ("critique", "critique"),
                            ("synthesis", "synthesis"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("confidence", models.FloatField(blank=True, null=True)),
                (
                    "tokens",
                    models.PositiveIntegerField(help_text="What it takes of a model's window."),
                ),
                ("cycle", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("branch", models.TextField(blank=True, help_text="Its approach, or its expert.")),
                ("depends_on", models.ManyToManyField(blank=True, to="sessions_app.step")),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="sessions_app.job"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row", models.PositiveIntegerField(default=0)),
                ("column", models.PositiveIntegerField(default=0)),
                ("text", models.TextField()),
                ("givens", models.JSONField(blank=True, default=list)),
                (
                    "passing",
                    models.CharField(
                        choices=[
                            ("as_written", "as written"),
                            ("rewritten", "rewritten"),
                            ("replaced", "replaced"),
                            ("added", "added"),
                            ("exempt", "exempt"),
                            ("label", "label"),
                            ("note", "note"),
                            ("proposed", "proposed"),
                            ("objection", "objection"),
                            ("unverified", "unverified"),
                        ],
                        max_length=20,
                    ),
                ),
                ("claims", models.ManyToManyField(to="sessions_app.claim")),
                (
                    "piece",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="sessions_app.piece",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="round",
            name="task",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rounds",
                to="sessions_app.task",
            ),
        ),
        migrations.AddField(
            model_name="reading",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="readings",
                to="sessions_app.task",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="task",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="sessions_app.task",
            ),
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("location", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.job",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaps",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaps",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("step", "Step"),
                            ("cycle", "Cycle"),
                            ("notice", "Notice"),
                            ("warning", "Warning"),
                            ("progress", "Progress"),
                            ("status", "Status"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("fraction", models.FloatField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "step",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="sessions_app.step",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Cycle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("before", models.FloatField(help_text="The task's confidence.")),
                ("after", models.FloatField()),
                ("quality", models.FloatField()),
                ("scores", models.JSONField()),
                ("wants", models.JSONField()),
                (
                    "searches",
                    models.JSONField(help_text="The queries that it spent the allowance on."),
                ),
                (
                    "retrievals",
                    models.PositiveSmallIntegerField(help_text="Of code context and memories."),
                ),
                ("added", models.PositiveSmallIntegerField(help_text="Supported claims.")),
                ("closed", models.PositiveSmallIntegerField(help_text="Issues.")),
                ("tokens", models.PositiveIntegerField()),
                ("reasoning_tokens", models.PositiveIntegerField()),
                ("seconds", models.FloatField()),
                (
                    "claims",
                    models.ManyToManyField(
                        help_text="Those that it drafted.",
                        related_name="+",
                        to="sessions_app.claim",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cycles",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="councildebate",
            name="task",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="debate",
                to="sessions_app.task",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims",
                to="sessions_app.task",
            ),
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("plan", "plan"),
                            ("critique", "critique"),
                            ("verification", "verification"),
                        ],
                        max_length=20,
                    ),
                ),
                ("turn", models.PositiveSmallIntegerField(default=0)),
                ("sent_back", models.BooleanField(default=False)),
                ("feedback", models.TextField(blank=True, help_text="Why the plan was sent back.")),
                (
                    "refused_edit",
                    models.JSONField(blank=True, help_text="With its problems.", null=True),
                ),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                ("automatic", models.BooleanField(default=False)),
                ("notified", models.BooleanField(default=False, help_text="By email.")),
                (
                    "decided_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checkpoints",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checkpoints",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Branch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("approach", models.TextField()),
                (
                    "complexity",
                    models.CharField(
                        blank=True,
                        choices=[("low", "low"), ("medium", "medium"), ("high", "high")],
                        max_length=10,
                    ),
                ),
                (
                    "performance",
                    models.CharField(
                        blank=True,
                        choices=[("low", "low"), ("medium", "medium"), ("high", "high")],
                        max_length=10,
                    ),
                ),
                ("refined", models.BooleanField(default=False)),
                (
                    "is_hybrid",
                    models.BooleanField(
                        default=False, help_text="Then its pros are what it rests on."
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("cons", models.ManyToManyField(related_name="+", to="sessions_app.claim")),
                ("figures", models.ManyToManyField(related_name="+", to="sessions_app.claim")),
                ("pros", models.ManyToManyField(related_name="+", to="sessions_app.claim")),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="branches",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "branches",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("aspect", models.TextField(blank=True)),
                ("kind", models.CharField(blank=True, max_length=50)),
                ("priority", models.PositiveSmallIntegerField(default=1)),
                (
                    "complexity",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("simple", "simple"),
                            ("moderate", "moderate"),
                            ("complex", "complex"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rationale", models.TextField(blank=True)),
                ("round_budget", models.PositiveSmallIntegerField(default=0)),
                ("rounds_used", models.PositiveSmallIntegerField(default=0)),
                (
                    "stop_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("targets_met", "targets met"),
                            ("subjects_answered", "subjects answered"),
                            ("budget", "budget"),
                            ("plateau", "plateau"),
                            ("stopped", "stopped"),
                            ("skipped", "skipped"),
                            ("failed", "failed"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="threads",
                        to="sessions_app.session",
                    ),
                ),
                ("subjects", models.ManyToManyField(blank=True, to="sessions_app.subject")),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="task",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="tasks",
                to="sessions_app.thread",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rounds",
                to="sessions_app.thread",
            ),
        ),
        migrations.CreateModel(
            name="Namesake",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.TextField()),
                ("sign", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, to="sessions_app.source"
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="namesakes",
                        to="sessions_app.thread",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="job",
            name="thread",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="sessions_app.thread",
            ),
        ),
        migrations.CreateModel(
            name="ThreadStage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("survey", "survey"),
                            ("extract", "extract"),
                            ("diversify", "diversify"),
                            ("verify", "verify"),
                        ],
                        max_length=20,
                    ),
                ),
                ("source_types", models.JSONField()),
                ("skipped_because", models.TextField(blank=True)),
                ("rounds", models.PositiveSmallIntegerField()),
                (
                    "cut",
                    models.PositiveSmallIntegerField(help_text="Rounds lost to the session's cap."),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stages",
                        to="sessions_app.thread",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_on", models.DateField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Translation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("original", models.TextField()),
                ("text", models.TextField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="translations",
                        to="sessions_app.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.PositiveIntegerField()),
                ("granted", models.BooleanField(default=False)),
                ("until", models.DateTimeField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="sessions_app.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("size", models.BigIntegerField()),
                (
                    "content",
                    models.BinaryField(help_text="Empty where the file was over the size limit."),
                ),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="sessions_app.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "is_revised",
                    models.BooleanField(default=False, help_text="A person's wish has shaped it."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "body",
                    models.TextField(blank=True, help_text="The part that a person may edit."),
                ),
                ("markdown", models.TextField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="sessions_app.session",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Rework",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("edit", "edit"),
                            ("instruction", "instruction"),
                            ("question", "question"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("asked_at", models.DateTimeField(auto_now_add=True)),
                ("finished", models.BooleanField(default=False)),
                ("message", models.TextField(blank=True)),
                (
                    "asked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "research",
                    models.ForeignKey(
                        blank=True,
                        help_text="That it would need.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.parkedquestion",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reworks",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "version",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.version",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="piece",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pieces",
                to="sessions_app.version",
            ),
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "calculation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="sessions_app.claim",
                    ),
                ),
                (
                    "evidence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="sessions_app.evidence",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="sessions_app.version",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                (
                    "until",
                    models.FloatField(db_index=True, help_text="When it ended, or its lease will."),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["name", "until"], name="sessions_ap_name_c1ecb3_idx")
                ],
            },
        ),
        migrations.CreateModel(
            name="Weakness",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("query", models.TextField()),
                (
                    "remark",
                    models.CharField(
                        choices=[
                            ("issue", "issue"),
                            ("suggestion", "suggestion"),
                            ("uncertainty", "uncertainty"),
                            ("missing", "missing"),
                            ("alternative", "alternative"),
                        ],
                        default="issue",
                        max_length=20,
                    ),
                ),
                ("closed", models.BooleanField(default=False)),
                (
                    "raised_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="weaknesses",
                        to="sessions_app.task",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "weaknesses",
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="collection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("path", ""), _negated=True),
                fields=("owner", "path"),
                name="one_per_folder",
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="one_per_key"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["status"], name="sessions_ap_status_403665_idx"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                fields=["owner", "-created_at", "completed_at", "id"],
                name="sessions_ap_owner_i_727750_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="session",
            index=sessions_app.models.indexes.SearchedTextIndex(
                fields=["-created_at", "-id", "owner", "archived", "status", "goal"],
                name="sessions_ap_created_f668cf_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="namedwork",
            constraint=models.UniqueConstraint(fields=("session", "key"), name="looked_up_once"),
        ),
        migrations.AddConstraint(
            model_name="share",
            constraint=models.CheckConstraint(
                condition=models.Q(("user", None), ("group", None), _connector="XOR"),
                name="user_or_group",
            ),
        ),
        migrations.AddConstraint(
            model_name="share",
            constraint=models.UniqueConstraint(fields=("session", "user"), name="one_per_user"),
        ),
        migrations.AddConstraint(
            model_name="share",
            constraint=models.UniqueConstraint(fields=("session", "group"), name="one_per_group"),
        ),
        migrations.AddIndex(
            model_name="libraryfile",
            index=models.Index(fields=["collection", "-problem", "location"], name="files_listed"),
        ),
        migrations.AddConstraint(
            model_name="libraryfile",
            constraint=models.UniqueConstraint(
                fields=("collection", "location"), name="one_per_location"
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("session", "number"), name="numbered_once"),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=sessions_app.models.indexes.EqualTextIndex(
                fields=["text"], name="sessions_ap_text_1c6083_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state"], name="sessions_ap_state_01e6c5_idx"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("session", "number"), name="one_version"),
        ),
        migrations.AddConstraint(
            model_name="rework",
            constraint=models.UniqueConstraint(fields=("session", "number"), name="asked_in_turn"),
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.UniqueConstraint(fields=("version", "number"), name="one_per_number"),
        ),
    ]
