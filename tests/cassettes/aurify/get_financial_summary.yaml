interactions:
- request:
    body: null
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-CALLER-TOKEN
    method: POST
    uri: http://auth.invalid/auth/pat/exchange
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":{"accessToken":"SCRUBBED-UPSTREAM-TOKEN","expiresIn":300,"scopes":["wallet:read","wallet:write","transaction:read","transaction:write","budget:read","budget:write","investment:read","investment:write","analytics:read","profile:read","profile:write"]}}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: ''
- request:
    body: '{"range":{"start":"2026-12-01","end":"2026-12-31"}}'
    headers:
      accept:
      - application/json
      authorization:
      - Bearer SCRUBBED-UPSTREAM-TOKEN
      content-type:
      - application/json
    method: POST
    uri: http://bff.invalid/dashboard/financial-summary
  response:
    body:
      string: '{"status":true,"statusCode":200,"message":"OK","data":[{"user_id":"133b38e0-d79d-4558-b77f-08d23bd383a2","period_type":"monthly","period_key":"2026-12","period_start":"2026-12-01T00:00:00.000Z","period_end":"2026-12-31T00:00:00.000Z","income_now":15135000,"income_prev":15142500,"income_growth_pct":-0.05,"expense_now":10032000,"expense_prev":13094500,"expense_growth_pct":-23.39,"profit_now":5103000,"profit_prev":2048000,"profit_growth_pct":149.17,"balance_now":44455000,"balance_prev":35350000,"balance_growth_pct":25.76,"savings_rate":33.72,"expense_to_income_ratio":66.28,"burn_rate_daily":323612.9,"avg_income_daily":488225.81,"avg_expense_daily":323612.9,"runway_days":137,"avg_transaction_amount":1935923.08,"largest_income":14500000,"largest_expense":3500000,"total_transactions":13,"income_transaction_count":2,"expense_transaction_count":11,"top_income_categories":[{"category_id":"0e355c70-ff09-56ce-8b89-ebacaabb6b89","category_name":"Gaji
        Bulanan","amount":14500000,"percentage":95.8,"transaction_count":1},{"category_id":"5078a52e-06ab-5ac1-8d32-4ce6709bd533","category_name":"Jualan
        Online","amount":635000,"percentage":4.2,"transaction_count":1}],"top_expense_categories":[{"category_id":"8ff756fb-ed82-54a1-9a7c-95fc66d431ed","category_name":"Sewa
        Rumah/Kontrakan","amount":3500000,"percentage":34.89,"transaction_count":1},{"category_id":"00000000-0000-0000-0000-000000000012","category_name":"Cash
        Out","amount":2002000,"percentage":19.96,"transaction_count":2},{"category_id":"00000000-0000-0000-0000-000000000011","category_name":"Cash
        In","amount":2001000,"percentage":19.95,"transaction_count":2},{"category_id":"7539a72d-eaff-5b9d-810d-4ed5f38ef481","category_name":"Belanja
        Bulanan","amount":1465000,"percentage":14.6,"transaction_count":1},{"category_id":"7d352afe-3305-553f-8ba3-8381192e0d7e","category_name":"Tagihan
        PLN/PDAM/Gas","amount":535000,"percentage":5.33,"transaction_count":1}],"investment_summary":{"total_invested":14100000,"total_current_valuation":14880000,"unrealized_gain":780000,"investment_growth_pct":5.53,"buy_count":2,"active_positions":2},"net_worth":{"total":59335000,"wallet_portion":44455000,"investment_portion":14880000,"net_worth_prev":50230000,"net_worth_growth_pct":18.13},"wallet_summaries":[{"wallet_id":"698a475a-b350-4922-8789-6af61b96b13f","wallet_name":"BCA
        Payroll","wallet_type":"bank","opening_balance":34163500,"closing_balance":43261500,"income":15135000,"expense":6037000,"net_change":9098000,"share_of_balance_pct":97.32},{"wallet_id":"80ac829a-d0ad-4363-a818-22b2a06c0142","wallet_name":"GoPay","wallet_type":"e-wallet","opening_balance":526500,"closing_balance":578500,"expense":648000,"net_change":52000,"share_of_balance_pct":1.3},{"wallet_id":"f8e2b5a8-6dad-4c6f-be10-9c6d0275f90b","wallet_name":"Cash","wallet_type":"physical","opening_balance":660000,"closing_balance":615000,"expense":45000,"net_change":-45000,"share_of_balance_pct":1.38},{"wallet_id":"b8015b08-77ec-4278-aec5-111981923460","wallet_name":"BCA
        Card","wallet_type":"credit_card","opening_balance":15000000,"closing_balance":15000000,"expense":3302000},{"wallet_id":"17de6c5a-7a3d-4fd0-ae2c-6f1ed9771aa6","wallet_name":"Holiday
        Fund","wallet_type":"bank"}]}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: ''
metadata:
  api_key: false
  arguments: '{"range": {"start": "2026-12-01", "end": "2026-12-31"}}'
version: 1
