# The capstone learns from the practice tasks, and is judged on those that are held out.
practice: [paginate, slugify, median, csv, retry, rename]
heldOut: [cache, versions, ranges, bill]
