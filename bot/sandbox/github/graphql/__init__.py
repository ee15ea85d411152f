"""The GraphQL API: `schema.graphql`, a subset of GitHub's schema, executed by graphql-core."""
