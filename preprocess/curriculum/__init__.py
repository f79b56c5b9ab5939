"""Problems that models wrote for this project, by language and kind. Their expressions are model-labelled."""
