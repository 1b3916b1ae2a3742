"""Files and pages as stored text: readers, tables, sections and passages."""
