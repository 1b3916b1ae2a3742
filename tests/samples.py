"""Documents about Lantern, a queue that exists only here."""

from io import BytesIO

import docx
from reportlab.pdfgen.canvas import Canvas

GOAL = "How does Lantern store messages, and how fast does Lantern deliver messages?"
ON_DISK = "Lantern stores messages in an append-only log on disk."
RETENTION = "Lantern stores messages for 7 days by default."
SPEED = "Lantern delivers 12,000 messages a second on one core."
BACKUPS = "Backups of Lantern are taken with the snapshot command."

FILES = {
    "storage.md": f"# Storage\n\n{ON_DISK} {RETENTION}\n",
    "speed.html": f"<title>Speed</title><h1>Throughput</h1><p>{SPEED}</p>",
    "operations.txt": f"{BACKUPS}\n",
}


def pdf(*pages, **options):
    """Each page is a list of lines."""
    buffer = BytesIO()
    canvas = Canvas(buffer, **options)
    canvas.setTitle("Annual report")
    for lines in pages:
        for number, line in enumerate(lines):
            canvas.drawString(50, 800 - 20 * number, line)
        canvas.rect(10, 10, 20, 20)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def word(text):
    document, buffer = docx.Document(), BytesIO()
    document.add_paragraph(text)
    document.save(buffer)
    return buffer.getvalue()


RIVALS = {
    "kafka.md": "# Kafka\n\n## Advantages\n\nOne of the advantages of Kafka is replay.\n\n"
    "## Disadvantages\n\nOne of the disadvantages of Kafka is its upkeep.\n\n"
    "## Performance\n\nThe performance of Kafka is 900 batches a second.",
    "rabbit.md": "# RabbitMQ\n\n## Advantages\n\nOne of the advantages of RabbitMQ is routing. "
    "Among the advantages of RabbitMQ are priorities.\n\n"
    "## Disadvantages\n\nOne of the disadvantages of RabbitMQ is long queues.",
}
