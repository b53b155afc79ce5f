"""Books made of several files in any mix of formats: folders, sites, projects and cartridges."""
