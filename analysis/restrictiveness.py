# ruff: noqa: B018
# %% [markdown]
# # Does ranking faithfulness low keep a grammar restrictive?
#
# A notebook in the "percent" format: VS Code, Spyder and Jupyter (with Jupytext) open it as cells,
# and `python restrictiveness.py` runs it. It needs pandas, and writes to the current folder.
#
# In Prince & Tesar's p/b/s language, stops contrast in voicing, and z occurs only by assimilation,
# in *azba*. Three learners hear its nine forms.

# %%
import olsim

db = "restrictiveness.duckdb"
cd, bcd, restrictive = olsim.run("pbs-voicing", ["cd", "bcd", "restrictive"], db=db)
bcd

# %% [markdown]
# BCD ends with the highest r-measure of the three, and still lets in a form that it never heard.
# The tableau shows why: general faithfulness to stop voicing outranks the ban on z.

# %%
unheard = bcd.extra_forms[0]
olsim.tableau("pbs-voicing", unheard, bcd.hierarchy)

# %% [markdown]
# Which datum put it there? Queries read the log, and `.df()` gives a data frame.

# %%
revisions = olsim.query(
    "SELECT step, cause, after, r_measure FROM revisions WHERE run_id = getvariable('run')",
    db=db,
    run=bcd.run_id,
).df()
revisions.sort_values("step")

# %% [markdown]
# This is what BCD knew just after its last revision.

# %%
olsim.replay(bcd.run_id, int(revisions["step"].max()), db=db)

# %%
olsim.plot("strata", runs=[bcd.run_id, restrictive.run_id], db=db)

# %% [markdown]
# One order of the data could be bad luck, so each learner now hears the same 200 orders.

# %%
sweep = olsim.sweep("pbs-voicing", ["cd", "bcd", "restrictive"], orders=200, jobs=1, db=db)
compared = olsim.query(
    """SELECT learner, avg(r_measure) AS mean_r, avg(overgenerated) AS mean_extra_forms
    FROM runs WHERE experiment_id = getvariable('sweep') GROUP BY learner ORDER BY mean_r""",
    db=db,
    sweep=sweep.experiment_id,
).df()
compared.set_index("learner")

# %% [markdown]
# The bias cuts the extra forms down, but the highest r is not the smallest language. Last, a figure
# for the paper, and a page on which a colleague can step through the runs.

# %%
olsim.plot("outcomes", "restrictiveness.pdf", db=db, force=True)
olsim.write_report("restrictiveness.html", db=db, force=True)
