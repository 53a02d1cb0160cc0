"""The 17 KOTOX rules (`rules`) and the algorithm that combines them (`combine`)."""
