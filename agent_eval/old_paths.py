"""For compatibility only: modules that have moved since release 0.1 still import from where they were."""

MOVED = {
    "abilities": "scores.rubric",
    "comparison": "ratings.comparison",
    "conditions": "records.conditions",
    "frames": "records.frames",
    "learning": "ratings.learning",
    "pools": "ratings.pools",
    "results_csv": "ratings.results_csv",
    "scale": "ratings.scale",
    "sequential": "ratings.sequential",
    "sources": "ratings.pools",
    "student_t": "intervals",
    "trajectory": "records.trajectory",
    "trajectory_files": "records.files",
}
