<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="logitTab" label="Logit">
        <group id="logitGroup" label="Logistic regression">
          <menu id="logitReport" label="Make a report" size="large" imageMso="ChartInsert"
                itemSize="large" screentip="Make a report"
                supertip="Fits a model to the selected table and opens its report as a new workbook.">
            <button id="logitPlain" label="Plain model" tag="plain" onAction="LogitMakeReport"
                    description="Every usable column, with odds ratios and tests."/>
            <button id="logitStepwise" label="Short model" tag="stepwise" onAction="LogitMakeReport"
                    description="The plain model, cut down step by step."/>
            <button id="logitAuto" label="Best predictions" tag="auto" onAction="LogitMakeReport"
                    description="Finds curves, pooled levels and the pairs that matter."/>
            <button id="logitScorecard" label="Scorecard" tag="scorecard" onAction="LogitMakeReport"
                    description="Bands with whole points, for credit decisions."/>
          </menu>
          <menu id="logitTemplates" label="Open a template" size="large" imageMso="FileNew">
            <button id="logitFit" label="Fit a model to pasted data" tag="fit" onAction="LogitOpenTemplate"/>
            <button id="logitEvaluate" label="Evaluate predictions" tag="evaluate" onAction="LogitOpenTemplate"/>
            <button id="logitOdds" label="Explore odds and probability" tag="odds" onAction="LogitOpenTemplate"/>
            <button id="logitLambdas" label="Functions for Microsoft 365" tag="functions_365" onAction="LogitOpenTemplate"/>
          </menu>
          <button id="logitHelp" label="Help" size="large" imageMso="Help" tag="addin_check"
                  onAction="LogitOpenTemplate" screentip="Help"
                  supertip="Opens a tour of the functions, which also checks that they work."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
